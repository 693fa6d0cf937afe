-- Runs the one search or read that the user is waiting for.

local text = require("seekd.text")

local M = {}

local poll_ms = 50

---@type seekd.Cancel?
local cancel_pending

---Calls back once the user is in Normal mode, so that a new window takes no keys that were meant for a text.
---This polls, since ModeChanged misses the end of a prompt.
---@param callback fun()
local function when_idle(callback)
  local cancelled = false
  cancel_pending = function()
    cancelled = true
  end
  local function try()
    local mode = vim.api.nvim_get_mode().mode
    if cancelled then
      return
    elseif mode == "n" or mode == "nt" then
      return callback()
    end
    vim.defer_fn(try, poll_ms)
  end
  try()
end

---Makes a call in place of any that is in progress. Errors and warnings are reported, and show gets the reply.
---@param progress string what to display meanwhile
---@param call fun(argument: string, overrides: seekd.Options?, callback: seekd.Callback): seekd.Cancel
---@param argument string
---@param overrides seekd.Options?
---@param show fun(reply: table)
function M.run(progress, call, argument, overrides, show)
  M.cancel()
  cancel_pending = call(argument, overrides, function(err, reply)
    vim.api.nvim_echo({}, false, {})
    if err then
      local advice = err.stale_available and "; an expired answer is cached, which the option allow_stale accepts" or ""
      return text.notify(err.message .. advice, vim.log.levels.ERROR)
    end
    for _, warning in ipairs(reply.warnings or {}) do
      text.notify(warning, vim.log.levels.WARN)
    end
    when_idle(function()
      show(reply)
    end)
  end)
  vim.api.nvim_echo({ { "seekd: " .. progress } }, false, {})
end

function M.cancel()
  if cancel_pending then
    cancel_pending()
    vim.api.nvim_echo({}, false, {})
  end
end

return M
