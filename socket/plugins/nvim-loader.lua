-- Written by seekd connect. Neovim finds the seekd package by itself, unless a plugin
-- manager such as lazy.nvim has turned 'loadplugins' off or emptied 'packpath'.

local site = vim.fn.stdpath("data") .. "/site"
local dir = site .. "/pack/seekd/start/seekd"

if not vim.go.loadplugins or not vim.tbl_contains(vim.opt.packpath:get(), site) then
  vim.opt.runtimepath:append(dir)
  dofile(dir .. "/plugin/seekd.lua")
end
