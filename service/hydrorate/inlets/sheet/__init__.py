"""HEC-22's computation sheet: `content` says what is on it, `workbook` and `page` render it."""
