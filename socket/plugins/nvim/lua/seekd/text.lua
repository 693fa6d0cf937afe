-- Keeps untrusted text as text.

local M = {}

---Returns text as one line without control characters.
---@param text string
---@return string
function M.plain(text)
  local spaced = text:gsub("[\t-\r]", " "):gsub("[%z\1-\31\127]", ""):gsub("\194[\128-\159]", "")
  return vim.trim((spaced:gsub(" +", " ")))
end

---Returns a Markdown link that neither its title nor its URL can break out of.
---@param row seekd.Row
---@return string
function M.link(row)
  local title = M.plain(row.title):gsub("[\\`*_~|$&<>%[%]]", "\\%0")
  local url = M.plain(row.url):gsub('[ "()<>\\`|]', function(char)
    return ("%%%02X"):format(char:byte())
  end)
  return ("[%s](%s)"):format(title, url)
end

---@param seconds integer
---@return string
function M.age(seconds)
  for _, unit in ipairs({ { 86400, "d" }, { 3600, "h" }, { 60, "min" } }) do
    if seconds >= unit[1] then
      return ("%d %s ago"):format(math.floor(seconds / unit[1]), unit[2])
    end
  end
  return ("%d s ago"):format(seconds)
end

---@param message string
---@param level integer? one of vim.log.levels
function M.notify(message, level)
  vim.notify("seekd: " .. M.plain(message), level or vim.log.levels.INFO)
end

return M
