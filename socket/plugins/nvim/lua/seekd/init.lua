-- The functions for init.lua and for other plugins. See :help seekd-lua.

local client = require("seekd.client")
local options = require("seekd.options")

local M = {}

M.setup = options.set

---Searches the web.
---@param query string
---@param overrides seekd.Options?
---@param callback seekd.Callback
---@return seekd.Cancel
function M.search(query, overrides, callback)
  local o = options.get(overrides)
  return client.call("POST /v1/search", {
    query = query,
    limit = o.limit,
    lang = o.lang,
    tbs = o.tbs,
    engine = o.engine,
    cache = o.refresh and "refresh" or nil,
    allowStale = o.allow_stale,
    similar = o.similar,
  }, o, callback)
end

---Searches what earlier searches found, with no network.
---@param query string
---@param overrides seekd.Options?
---@param callback seekd.Callback
---@return seekd.Cancel
function M.recall(query, overrides, callback)
  local o = options.get(overrides)
  return client.call("POST /v1/recall", { query = query, limit = o.limit }, o, callback)
end

return M
