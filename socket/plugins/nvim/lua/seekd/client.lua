-- Talks to the daemon: JSON over HTTP/1.0, whose replies are never chunked.

local uv = vim.uv or vim.loop

local M = {}

M.binary = "seekd" -- seekd:binary

---Milliseconds between checks on a daemon that has not answered yet.
local check_ms = 2000

---@class seekd.Error
---@field message string what failed, with the wait if there is one
---@field code? string the daemon's errorCode, such as "rate_limited"
---@field retry_after? integer seconds
---@field stale_available? boolean whether allow_stale would get an expired answer

---@class seekd.Daemon
---@field socket string
---@field variables? string the value of the Seekd-Variables header
---@field values? string[] the names of the variables to send in the Seekd-Values header

---@alias seekd.Callback fun(err: seekd.Error?, reply: table?)
---@alias seekd.Cancel fun()

---What seekd start last printed, by the socket that was asked for.
---@type table<string, seekd.Daemon>
local daemons = {}

---@param text string
---@return table?
local function decode(text)
  local ok, value = pcall(vim.json.decode, text)
  return ok and type(value) == "table" and value or nil
end

---Finds or starts the daemon.
---@param socket string?
---@param callback fun(err: seekd.Error?, daemon: seekd.Daemon?)
---@return seekd.Cancel
local function start(socket, callback)
  local output = {}
  local function collect(_, lines, stream)
    output[stream] = vim.trim(table.concat(lines, "\n"))
  end
  local ok, job = pcall(vim.fn.jobstart, { M.binary, "start", "--auto", "--json" }, {
    env = socket and { SEEKD_SOCKET = socket },
    stdin = "null",
    stdout_buffered = true,
    stderr_buffered = true,
    on_stdout = collect,
    on_stderr = collect,
    on_exit = function(_, status)
      local daemon = decode(output.stdout)
      if status == 0 and daemon and daemon.socket then
        return callback(nil, daemon)
      end
      local cause = output.stderr ~= "" and output.stderr or ("seekd start ended with status " .. status)
      callback({ message = (cause:gsub("^seekd: ", "")) })
    end,
  })
  if not ok or job <= 0 then
    vim.schedule(function()
      callback({ message = "cannot run " .. M.binary .. "; install seekd, then run: seekd connect nvim" })
    end)
    return function() end
  end
  return function()
    vim.fn.jobstop(job)
  end
end

---Returns the named environment variables as a URL query.
---@param names string[]
---@return string
local function encode_values(names)
  local fields = vim.tbl_map(function(name)
    local value = (os.getenv(name) or ""):gsub("[^0-9A-Za-z]", function(char)
      return ("%%%02X"):format(char:byte())
    end)
    return name .. "=" .. value
  end, names)
  return table.concat(fields, "&")
end

---Sends one request. The callback gets the whole response, which may be empty.
---@param daemon seekd.Daemon
---@param route string such as "GET /health"
---@param body string
---@param callback fun(response: string, cause: string?, connected: boolean)
---@return seekd.Cancel
local function exchange(daemon, route, body, callback)
  local head = { route .. " HTTP/1.0", "Content-Type: application/json", "Content-Length: " .. #body }
  if (daemon.variables or "") ~= "" then
    table.insert(head, "Seekd-Variables: " .. daemon.variables)
  end
  if daemon.values and daemon.values[1] then
    table.insert(head, "Seekd-Values: " .. encode_values(daemon.values))
  end
  local pipe, chunks, connected = uv.new_pipe(false), {}, false
  local function close()
    if not pipe:is_closing() then
      pipe:close()
    end
  end
  local function finish(cause)
    close()
    vim.schedule(function()
      callback(table.concat(chunks), cause, connected)
    end)
  end
  pipe:connect(daemon.socket, function(refused)
    if refused or pipe:is_closing() then
      return finish(refused)
    end
    connected = true
    pipe:read_start(function(broken, chunk)
      if not chunk then
        return finish(broken)
      end
      table.insert(chunks, chunk)
    end)
    -- The write side stays open: the daemon would take a shutdown for a cancelled request.
    pipe:write(table.concat(head, "\r\n") .. "\r\n\r\n" .. body)
  end)
  return close
end

---@param response string
---@return seekd.Error? err
---@return table? reply
local function parse(response)
  local status, body = response:match("^HTTP/1%.%d (%d+).-\r\n\r\n(.*)")
  local reply = body and decode(body)
  if reply and status == "200" then
    return nil, reply
  end
  if not reply or type(reply.error) ~= "string" then
    return { message = "the daemon's reply was cut short or is not seekd's" }
  end
  local wait = reply.retryAfterSeconds
  return {
    message = wait and ("%s (retry in %d s)"):format(reply.error, wait) or reply.error,
    code = reply.errorCode,
    retry_after = wait,
    stale_available = reply.staleAvailable,
  }
end

---Calls a route. Unless the call is cancelled, the callback runs once, later, on the main loop.
---@param route string
---@param body table?
---@param options seekd.Options its socket and timeout are used
---@param callback seekd.Callback
---@return seekd.Cancel
function M.call(route, body, options, callback)
  local key, json = options.socket or "", body and vim.json.encode(body) or ""
  local deadline, checks = uv.new_timer(), uv.new_timer()
  local ended, resent, cancel_step, cancel_check

  local function cancel()
    if not ended then
      ended = true
      deadline:close()
      checks:close()
      cancel_step()
      if cancel_check then
        cancel_check()
      end
    end
  end

  local function finish(err, reply)
    if not ended then
      cancel()
      if reply and resent then
        reply.warnings = reply.warnings or {}
        table.insert(reply.warnings, "the daemon stopped before it answered, so this was sent again")
      end
      callback(err, reply)
    end
  end

  ---@param last boolean whether this is the retry
  local function attempt(last)
    local function send(err, daemon)
      if err or ended then
        return finish(err)
      end
      daemons[key] = daemon
      cancel_step = exchange(daemon, route, json, function(response, cause, connected)
        if response ~= "" or ended then
          return finish(parse(response))
        end
        daemons[key] = nil
        if last then
          return finish({ message = ("no answer at %s: %s"):format(daemon.socket, cause or "connection closed") })
        end
        resent = connected
        attempt(true) -- seekd start brings up a new daemon, or names the cause, such as a sandbox
      end)
    end
    if daemons[key] then
      send(nil, daemons[key])
    else
      cancel_step = start(options.socket, send)
    end
  end

  -- seekd start succeeds for a daemon that is busy, and fails for one that is frozen.
  local function check()
    if not ended and not cancel_check and daemons[key] then
      cancel_check = start(options.socket, function(err)
        cancel_check = nil
        if err then
          finish(err)
        end
      end)
    end
  end

  local function expire()
    finish({ message = ("no answer within %g s"):format(options.timeout), code = "timeout" })
  end

  deadline:start(math.ceil(options.timeout * 1000), 0, vim.schedule_wrap(expire))
  checks:start(check_ms, check_ms, vim.schedule_wrap(check))
  attempt(false)
  return cancel
end

return M
