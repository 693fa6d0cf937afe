-- Written by seekd connect. Plugin managers such as lazy.nvim empty 'packpath',
-- and then Neovim would not find the seekd package by itself.

local site = vim.fn.stdpath("data") .. "/site"
local dir = site .. "/pack/seekd/start/seekd"

if not vim.tbl_contains(vim.opt.packpath:get(), site) then
  vim.opt.runtimepath:append(dir)
  dofile(dir .. "/plugin/seekd.lua")
end
