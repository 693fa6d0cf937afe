-- :checkhealth seekd

local client = require("seekd.client")
local options = require("seekd.options")
local text = require("seekd.text")

local M = {}

local timeout = 10 -- seconds
local advice = "Run seekd doctor in a shell."

---@param kind "start"|"ok"|"warn"|"error"
---@param message string
---@param ... string advice
local function report(kind, message, ...)
  -- The module was renamed in Neovim 0.8, and its functions in 0.10.
  local health = vim.health or require("health")
  local say = health[kind] or health["report_" .. kind]
  say(text.plain(message), ...)
end

---@param status table the reply to GET /v1/status
---@param engine string? the engine option
local function report_engine(status, engine)
  if engine then
    local chosen = vim.tbl_filter(function(e)
      return e.id == engine
    end, status.engines)[1]
    if not chosen then
      return report("error", "the engine option names no engine", "seekd status lists them.")
    end
    status = { engine = engine, available = chosen.available, reason = chosen.reason }
  end
  if status.available then
    report("ok", ("searches go to %s: %s"):format(status.engine, status.reason))
  else
    report("error", ("%s is not available: %s"):format(status.engine, status.reason), advice)
  end
end

function M.check()
  report("start", "seekd")
  local o = options.get({ timeout = timeout })
  local failure, status
  local cancel = client.call("GET /v1/status", nil, o, function(err, reply)
    failure, status = err, reply
  end)
  vim.wait((timeout + 1) * 1000, function()
    return failure ~= nil or status ~= nil
  end, 10)
  cancel()
  if not status then
    return report("error", failure and failure.message or "interrupted", advice)
  end
  report("ok", ("daemon %s answers at %s"):format(status.version, status.socket))
  report_engine(status, o.engine)
  for _, note in ipairs(status.notes or {}) do
    report("warn", note)
  end
end

return M
