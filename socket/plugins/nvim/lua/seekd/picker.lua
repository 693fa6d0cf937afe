-- Lets the user choose a row, and what to do with it.

local options = require("seekd.options")
local page = require("seekd.page")
local text = require("seekd.text")

local M = {}

---@class seekd.Row
---@field url string
---@field title string
---@field snippet string
---@field query? string in recall, the query that found the row; a passage of a page has none
---@field ageSeconds? integer in recall

---@class seekd.Anchor the character that a link is to follow, wherever edits move it
---@field buffer integer
---@field mark integer

---How many characters of a snippet are shown by default.
M.snippet_length = 120

local namespace = vim.api.nvim_create_namespace("seekd")

---Marks a place in the current buffer, in place of the last search's.
---@param line integer
---@param column number in bytes from 0; it may be past the end
---@return seekd.Anchor
function M.anchor(line, column)
  vim.api.nvim_buf_clear_namespace(0, namespace, 0, -1)
  local mark = vim.api.nvim_buf_set_extmark(0, namespace, line - 1, math.min(column, #vim.fn.getline(line)), {})
  return { buffer = vim.api.nvim_get_current_buf(), mark = mark }
end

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
---@param anchor seekd.Anchor?
local function insert(row, anchor)
  local link = text.link(row)
  local here = anchor and anchor.buffer == vim.api.nvim_get_current_buf()
  local place = here and vim.api.nvim_buf_get_extmark_by_id(0, namespace, anchor.mark, {}) or {}
  if place[1] then
    vim.api.nvim_win_set_cursor(0, { place[1] + 1, place[2] })
    link = " " .. link
  end
  vim.api.nvim_put({ link }, "c", true, true)
end

---@param row seekd.Row
local function copy(row)
  vim.fn.setreg('"', row.url)
  if vim.fn.has("clipboard") == 1 then
    vim.fn.setreg("+", row.url)
  end
  text.notify("copied " .. row.url)
end

---@param row seekd.Row
local function read(row)
  page.open(row.url)
end

local actions = {
  open = { label = "Open in the browser", run = open },
  insert = { label = "Insert as a link", run = insert },
  copy = { label = "Copy the URL", run = copy },
  read = { label = "Read in a buffer", run = read },
}

---@param row seekd.Row
---@param anchor seekd.Anchor?
local function act(row, anchor)
  local function run(action)
    if action then
      local ok, err = pcall(action.run, row, anchor)
      if not ok then
        text.notify(err, vim.log.levels.ERROR)
      end
    end
  end
  local chosen = actions[options.get().action]
  if chosen then
    return run(chosen)
  end
  vim.cmd("redraw") -- otherwise the built-in picker continues on the previous one's line
  vim.ui.select({ actions.open, actions.insert, actions.copy, actions.read }, {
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
  local source = row.query and ('from "%s"'):format(row.query) or "a page that was read"
  local origin = row.ageSeconds and (" (%s, %s)"):format(source, text.age(row.ageSeconds)) or ""
  local snippet = row.snippet ~= "" and " — " .. row.snippet or ""
  return text.plain(("%s — %s%s%s"):format(row.title, row.url, origin, snippet))
end

---@param prompt string
---@param rows seekd.Row[]
---@param anchor seekd.Anchor?
function M.pick(prompt, rows, anchor)
  vim.ui.select(rows, { prompt = text.plain(prompt), kind = "seekd", format_item = label }, function(row)
    if row then
      -- A floating picker gives the window back only after this returns.
      vim.schedule(function()
        act(row, anchor)
      end)
    end
  end)
end

return M
