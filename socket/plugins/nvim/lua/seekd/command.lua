-- What :Seekd, :SeekdRecall and :SeekdRead do.

local options = require("seekd.options")
local page = require("seekd.page")
local pending = require("seekd.pending")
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

---Returns the last visual selection. Only a yank handles every kind of selection.
---@return string selected
---@return integer[] last the line and byte column of its last character
local function selection()
  local view, z, unnamed = vim.fn.winsaveview(), vim.fn.getreginfo("z"), vim.fn.getreginfo('"')
  vim.cmd([[silent noautocmd normal! gv"zy]])
  local selected, last = vim.fn.getreg("z"), vim.api.nvim_buf_get_mark(0, "]")
  vim.fn.setreg("z", z)
  vim.fn.setreg('"', unnamed)
  vim.fn.winrestview(view)
  if last[1] > vim.fn.line("'>") then -- the selection ends with a line break
    last = { last[1] - 1, math.huge }
  end
  return selected, last
end

---@param command seekd.Command
---@return string text
---@return integer[]? last where it ends
local function range_text(command)
  if command.range == 0 then
    return ""
  elseif command.range == 2 and command.line1 == vim.fn.line("'<") and command.line2 == vim.fn.line("'>") then
    return selection()
  end
  return table.concat(vim.fn.getline(command.line1, command.line2), " "), { command.line2, math.huge }
end

---Calls back with the command's query: its range, then its words, or else what the user types.
---@param command seekd.Command
---@param prompt string
---@param callback fun(query: string, anchor: seekd.Anchor?)
local function with_query(command, prompt, callback)
  local selected, last = range_text(command)
  local query = text.plain(selected .. " " .. command.args)
  if query ~= "" then
    return callback(query, last and picker.anchor(last[1], last[2]))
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

---Runs a search and lets the user choose a result.
---@param call fun(query: string, overrides: seekd.Options?, callback: seekd.Callback): seekd.Cancel
---@param query string
---@param anchor seekd.Anchor?
---@param refresh boolean?
local function run(call, query, anchor, refresh)
  local overrides = { refresh = refresh, snippet_length = options.get().snippet_length or picker.snippet_length }
  pending.run("searching…", call, query, overrides, function(reply)
    local rows = reply.data.results
    for _, passage in ipairs(reply.data.passages or {}) do
      table.insert(rows, vim.tbl_extend("force", passage, { snippet = passage.markdown }))
    end
    if #rows == 0 then
      return text.notify(('no results for "%s" (%s)'):format(query, origin(reply)))
    end
    picker.pick(("%s (%s)"):format(query, origin(reply)), rows, anchor)
  end)
end

---@param command seekd.Command
function M.search(command)
  with_query(command, "Search the web: ", function(query, anchor)
    run(seekd.search, query, anchor, command.bang or nil)
  end)
end

---@param command seekd.Command
function M.recall(command)
  with_query(command, "Search earlier results: ", function(query, anchor)
    run(seekd.recall, query, anchor)
  end)
end

---@param command seekd.Command
function M.read(command)
  local url, question = vim.trim(command.args):match("^(%S*)%s*(.*)")
  page.open(url, { refresh = command.bang or nil, question = question ~= "" and question or nil })
end

return M
