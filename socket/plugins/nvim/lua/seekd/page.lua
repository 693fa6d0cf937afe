-- Shows a web page in a Markdown buffer.

local seekd = require("seekd")
local text = require("seekd.text")

local M = {}

---@param page {url: string, markdown: string}
local function show(page)
  local name = "seekd://" .. text.plain(page.url)
  for _, old in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_get_name(old) == name then
      vim.api.nvim_buf_delete(old, { force = true })
    end
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].modeline = false -- a page must not set options
  vim.bo[buffer].bufhidden = "wipe"
  vim.api.nvim_buf_set_name(buffer, name)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(page.markdown, "\n", { plain = true, trimempty = true }))
  vim.bo[buffer].modifiable = false
  vim.cmd("sbuffer " .. buffer)
  vim.bo[buffer].filetype = "markdown"
end

---Reads a page in the background, then opens it in a split.
---@param url string
---@param overrides seekd.Options?
function M.open(url, overrides)
  require("seekd.pending").run("reading…", seekd.read, url, overrides, function(reply)
    if reply.cache.status == "stale" then
      text.notify("this is an expired copy, cached " .. text.age(reply.cache.ageSeconds), vim.log.levels.WARN)
    end
    show(reply.data)
  end)
end

return M
