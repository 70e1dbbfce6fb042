// Bookmarks name the job in the fragment, which only the browser sees.
location.replace(`../../?job=${encodeURIComponent(location.hash.slice(1) || "street")}`);
