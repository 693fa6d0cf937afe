-- Lets the user choose a row, and what to do with it.

local options = require("seekd.options")
local text = require("seekd.text")

local M = {}

---@class seekd.Row
---@field url string
---@field title string
---@field snippet string
---@field query? string in recall, the query that found it
---@field ageSeconds? integer in recall

---@param row seekd.Row
local function open(row)
  if vim.ui.open then
    local _, err = vim.ui.open(row.url)
    return assert(not err, err)
  end
  local opener = vim.fn.has("mac") == 1 and "open" or "xdg-open"
  if vim.fn.executable(opener) == 0 then
    error(opener .. " is not installed, so this cannot be opened: " .. row.url, 0)
  end
  vim.fn.jobstart({ opener, row.url }, { detach = true })
end

---@param row seekd.Row
local function insert(row)
  vim.api.nvim_put({ text.link(row) }, "c", true, true)
end

---@param row seekd.Row
local function copy(row)
  vim.fn.setreg('"', row.url)
  if vim.fn.has("clipboard") == 1 then
    vim.fn.setreg("+", row.url)
  end
  text.notify("copied " .. row.url)
end

local actions = {
  open = { label = "Open in the browser", run = open },
  insert = { label = "Insert as a link", run = insert },
  copy = { label = "Copy the URL", run = copy },
}

---@param row seekd.Row
local function act(row)
  local function run(action)
    if action then
      local ok, err = pcall(action.run, row)
      if not ok then
        text.notify(err, vim.log.levels.ERROR)
      end
    end
  end
  local chosen = actions[options.get().action]
  if chosen then
    return run(chosen)
  end
  vim.cmd("redraw") -- or the built-in picker goes on in the last one's line
  vim.ui.select({ actions.open, actions.insert, actions.copy }, {
    prompt = text.plain(row.title),
    kind = "seekd.action",
    format_item = function(action)
      return action.label
    end,
  }, vim.schedule_wrap(run))
end

---@param row seekd.Row
---@return string
local function label(row)
  local origin = row.query and (' (from "%s", %s)'):format(row.query, text.age(row.ageSeconds)) or ""
  return text.plain(("%s — %s%s"):format(row.title, row.url, origin))
end

---@param prompt string
---@param rows seekd.Row[]
function M.pick(prompt, rows)
  vim.ui.select(rows, { prompt = text.plain(prompt), kind = "seekd", format_item = label }, function(row)
    if row then
      -- A floating picker gives the window back only after this returns.
      vim.schedule(function()
        act(row)
      end)
    end
  end)
end

return M
