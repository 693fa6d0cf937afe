-- The commands. The rest of the plugin is loaded when one is first used.

vim.api.nvim_create_user_command("Seekd", function(command)
  require("seekd.command").search(command)
end, { nargs = "*", range = true, bang = true, desc = "Search the web; with ! ask the engine again" })

vim.api.nvim_create_user_command("SeekdRecall", function(command)
  require("seekd.command").recall(command)
end, { nargs = "*", range = true, desc = "Search what earlier searches found" })

vim.api.nvim_create_user_command("SeekdRead", function(command)
  require("seekd.command").read(command)
end, { nargs = "+", bang = true, desc = "Read a web page, or what it says on a question, in a buffer" })

vim.api.nvim_create_user_command("SeekdCancel", function()
  require("seekd.pending").cancel()
end, { bar = true, desc = "Cancel the search or read in progress" })
