-- Talks to the daemon: JSON over HTTP/1.0, whose replies are never chunked.

local uv = vim.uv or vim.loop

local M = {}

M.binary = "seekd" -- seekd:binary

---@class seekd.Error
---@field message string what failed, with the wait if there is one
---@field code? string the daemon's errorCode, such as "rate_limited"
---@field retry_after? integer seconds

---@class seekd.Daemon
---@field socket string
---@field variables? string the value of the Seekd-Variables header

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
      local cause = output.stderr ~= "" and output.stderr or ("exit status " .. status)
      callback({ message = "cannot start the daemon: " .. cause:gsub("^seekd: ", "") })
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

---Sends one request. The callback gets all that came back, which may be nothing.
---@param daemon seekd.Daemon
---@param route string such as "GET /health"
---@param body string
---@param callback fun(response: string, cause: string?)
---@return seekd.Cancel
local function exchange(daemon, route, body, callback)
  local head = { route .. " HTTP/1.0", "Content-Type: application/json", "Content-Length: " .. #body }
  if (daemon.variables or "") ~= "" then
    table.insert(head, "Seekd-Variables: " .. daemon.variables)
  end
  local pipe, chunks = uv.new_pipe(false), {}
  local function close()
    if not pipe:is_closing() then
      pipe:close()
    end
  end
  local function finish(cause)
    close()
    vim.schedule(function()
      callback(table.concat(chunks), cause)
    end)
  end
  pipe:connect(daemon.socket, function(refused)
    if refused or pipe:is_closing() then
      return finish(refused)
    end
    pipe:read_start(function(broken, chunk)
      if not chunk then
        return finish(broken)
      end
      table.insert(chunks, chunk)
    end)
    -- Our half stays open: the daemon takes its closing to mean that we gave up.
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
  local ended, timer, cancel_step

  local function cancel()
    if not ended then
      ended = true
      timer:close()
      cancel_step()
    end
  end

  local function finish(err, reply)
    if not ended then
      cancel()
      callback(err, reply)
    end
  end

  ---@param last boolean
  local function attempt(last)
    local function send(err, daemon)
      if err or ended then
        return finish(err)
      end
      daemons[key] = daemon
      cancel_step = exchange(daemon, route, json, function(response, cause)
        if response ~= "" or ended then
          return finish(parse(response))
        end
        daemons[key] = nil
        if last then
          return finish({ message = ("no answer at %s: %s"):format(daemon.socket, cause or "connection closed") })
        end
        attempt(true) -- The daemon has left. Its successor gets one try.
      end)
    end
    if daemons[key] then
      send(nil, daemons[key])
    else
      cancel_step = start(options.socket, send)
    end
  end

  local function expire()
    finish({ message = ("no answer within %g s"):format(options.timeout), code = "timeout" })
  end

  timer = uv.new_timer()
  timer:start(math.ceil(options.timeout * 1000), 0, vim.schedule_wrap(expire))
  attempt(false)
  return cancel
end

return M
