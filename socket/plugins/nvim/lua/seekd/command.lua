-- What :Seekd, :SeekdRecall and :SeekdCancel do.

local picker = require("seekd.picker")
local seekd = require("seekd")
local text = require("seekd.text")

local M = {}

---@class seekd.Command what Neovim passes to a user command
---@field args string
---@field bang boolean
---@field range integer
---@field line1 integer
---@field line2 integer

---@type seekd.Cancel?
local cancel_pending

---Returns the last visual selection. Only a yank knows every kind of selection.
---@return string
local function selection()
  local view, z, unnamed = vim.fn.winsaveview(), vim.fn.getreginfo("z"), vim.fn.getreginfo('"')
  vim.cmd([[silent noautocmd normal! gv"zy]])
  local selected = vim.fn.getreg("z")
  vim.fn.setreg("z", z)
  vim.fn.setreg('"', unnamed)
  vim.fn.winrestview(view)
  return selected
end

---@param command seekd.Command
---@return string
local function range_text(command)
  if command.range == 0 then
    return ""
  elseif command.range == 2 and command.line1 == vim.fn.line("'<") and command.line2 == vim.fn.line("'>") then
    return selection()
  end
  return table.concat(vim.fn.getline(command.line1, command.line2), " ")
end

---Calls back with the command's query: its range, then its words, or else what the user types.
---@param command seekd.Command
---@param prompt string
---@param callback fun(query: string)
local function with_query(command, prompt, callback)
  local query = text.plain(range_text(command) .. " " .. command.args)
  if query ~= "" then
    return callback(query)
  end
  vim.ui.input({ prompt = prompt }, function(typed)
    if typed and vim.trim(typed) ~= "" then
      callback(typed)
    end
  end)
end

---Says where a reply came from and how old it is.
---@param reply table
---@return string
local function origin(reply)
  local cache = reply.cache
  if not cache then
    return "from earlier searches"
  end
  local age = text.age(cache.ageSeconds)
  if cache.status == "hit" then
    return ("%s, cached %s"):format(reply.engine, age)
  elseif cache.status == "stale" then
    return ("%s, expired, cached %s"):format(reply.engine, age)
  elseif cache.status == "similar" then
    return ('%s, cached %s for the similar query "%s"'):format(reply.engine, age, cache.query)
  end
  return reply.engine
end

---Runs a search in place of any that is still in progress, and shows its outcome.
---@param call fun(query: string, overrides: seekd.Options?, callback: seekd.Callback): seekd.Cancel
---@param query string
---@param overrides seekd.Options?
local function run(call, query, overrides)
  M.cancel()
  cancel_pending = call(query, overrides, function(err, reply)
    vim.api.nvim_echo({}, false, {})
    if err then
      return text.notify(err.message, vim.log.levels.ERROR)
    end
    for _, warning in ipairs(reply.warnings or {}) do
      text.notify(warning, vim.log.levels.WARN)
    end
    if #reply.data.results == 0 then
      return text.notify(('no results for "%s" (%s)'):format(query, origin(reply)))
    end
    picker.pick(("%s (%s)"):format(query, origin(reply)), reply.data.results)
  end)
  vim.api.nvim_echo({ { "seekd: searching…" } }, false, {})
end

---@param command seekd.Command
function M.search(command)
  with_query(command, "Search the web: ", function(query)
    run(seekd.search, query, { refresh = command.bang or nil })
  end)
end

---@param command seekd.Command
function M.recall(command)
  with_query(command, "Search earlier results: ", function(query)
    run(seekd.recall, query)
  end)
end

function M.cancel()
  if cancel_pending then
    cancel_pending()
    vim.api.nvim_echo({}, false, {})
  end
end

return M
