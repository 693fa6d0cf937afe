local action = require("seekd")[vim.env.ACTION]
local next_task = vim.env.TASKS:gmatch("([^\t\n]+)\t([^\n]+)")

local function run()
  local ask, want = next_task()
  if not ask then
    return vim.cmd("quit")
  end
  local began = vim.loop.hrtime()
  action(ask, nil, function(err, reply)
    io.stdout:write((vim.loop.hrtime() - began) / 1e9, "\n")
    if err or not (reply.data.markdown or reply.data.results[8].url):find(want, 1, true) then
      return vim.cmd("cquit")
    end
    run()
  end)
end

run()
