local seekd = require("seekd")
local left = tonumber(vim.env.COUNT)

local function search()
  local began = vim.loop.hrtime()
  seekd.search(vim.env.QUERY, nil, function(err, reply)
    if err or reply.data.results[8].url ~= vim.env.WANT then
      return vim.cmd("cquit")
    end
    io.stdout:write((vim.loop.hrtime() - began) / 1e9, "\n")
    left = left - 1
    if left == 0 then
      return vim.cmd("quit")
    end
    search()
  end)
end

search()
