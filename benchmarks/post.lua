-- Posts each body of a file in turn; the byte 1 separates them.
local prepared, turn = {}, 0

function init(args)
  local file = assert(io.open(args[1], "rb"))
  for body in file:read("*a"):gmatch("[^\1]+") do
    prepared[#prepared + 1] = wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, body)
  end
  file:close()
end

function request()
  turn = turn % #prepared + 1
  return prepared[turn]
end

function done(summary, latency)
  local errors = summary.errors
  local failures = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(summary.requests, summary.duration, latency.mean, latency:percentile(99), failures)
end
