-- The functions for init.lua and for other plugins. See :help seekd-lua.

local client = require("seekd.client")
local options = require("seekd.options")

local M = {}

M.setup = options.set

---Posts fields to a route, with who is asking for the activity log.
---@param route string
---@param fields table
---@param o seekd.Options
---@param callback seekd.Callback
---@return seekd.Cancel
local function post(route, fields, o, callback)
  fields.client, fields.project = "nvim", vim.fn.getcwd()
  return client.call("POST " .. route, fields, o, callback)
end

---Returns nil for an empty list, which would be encoded as an object.
---@param list string[]?
---@return string[]?
local function unless_empty(list)
  return list and list[1] and list
end

---Searches the web.
---@param query string
---@param overrides seekd.Options?
---@param callback seekd.Callback
---@return seekd.Cancel
function M.search(query, overrides, callback)
  local o = options.get(overrides)
  return post("/v1/search", {
    query = query,
    limit = o.limit,
    lang = o.lang,
    tbs = o.tbs,
    engine = o.engine,
    sites = unless_empty(o.sites),
    excludeSites = unless_empty(o.exclude_sites),
    snippetLength = o.snippet_length,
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
  return post("/v1/recall", { query = query, limit = o.limit, snippetLength = o.snippet_length }, o, callback)
end

---Reads a web page as Markdown.
---@param url string
---@param overrides seekd.Options?
---@param callback seekd.Callback
---@return seekd.Cancel
function M.read(url, overrides, callback)
  local o = options.get(overrides)
  return post("/v1/read", {
    url = url,
    question = o.question,
    cache = o.refresh and "refresh" or nil,
    allowStale = o.allow_stale,
  }, o, callback)
end

return M
