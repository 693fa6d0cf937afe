-- The options, and their checks. The daemon checks the values that it is sent.

local M = {}

---@class seekd.Options
---@field limit? integer
---@field lang? string
---@field tbs? string
---@field engine? string
---@field sites? string[]
---@field exclude_sites? string[]
---@field snippet_length? integer characters
---@field question? string for a read
---@field refresh? boolean
---@field allow_stale? boolean
---@field similar? boolean
---@field socket? string
---@field timeout? number seconds
---@field action? "open"|"insert"|"copy"|"read"

local types = {
  limit = "number",
  lang = "string",
  tbs = "string",
  engine = "string",
  sites = "table",
  exclude_sites = "table",
  snippet_length = "number",
  question = "string",
  refresh = "boolean",
  allow_stale = "boolean",
  similar = "boolean",
  socket = "string",
  timeout = "number",
  action = "string",
}

local defaults = { timeout = 60 }

---@type seekd.Options
local current = defaults

---@param name string
---@param value any
---@return string? problem
local function check(name, value)
  if not types[name] and (name:lower():find("key$") or name:lower():find("token$")) then
    return "is not an option; run: seekd auth set ENGINE"
  elseif not types[name] and name:lower():find("url") then
    return "is not an option; run: seekd config set ENGINE.url URL"
  elseif not types[name] then
    return "is not an option; see :help seekd-options"
  elseif type(value) ~= types[name] then
    return "must be a " .. types[name]
  elseif name == "timeout" and not (0 < value and value < math.huge) then
    return "must be a positive number of seconds"
  elseif name == "action" and not vim.tbl_contains({ "open", "insert", "copy", "read" }, value) then
    return 'must be "open", "insert", "copy" or "read"'
  end
end

---Returns " = value" for an error message, or "" if the value might be a key.
---@param name string
---@param value any
---@return string
local function shown(name, value)
  local is_short_text = type(value) == "string" and #value <= 10 and types[name]
  return (is_short_text or type(value) == "number" or type(value) == "boolean") and " = " .. vim.inspect(value) or ""
end

---@param base seekd.Options
---@param options seekd.Options?
---@return seekd.Options
local function merge(base, options)
  for name, value in pairs(options or {}) do
    local problem = check(tostring(name), value)
    if problem then
      error(("seekd: %s%s %s"):format(name, shown(name, value), problem), 0)
    end
  end
  return vim.tbl_extend("force", base, options or {})
end

---@param options seekd.Options?
function M.set(options)
  current = merge(defaults, options)
end

---Returns the options that were set, with those of one call on top.
---@param overrides seekd.Options?
---@return seekd.Options
function M.get(overrides)
  return merge(current, overrides)
end

return M
