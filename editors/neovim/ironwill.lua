-- Starts Ironwill's language server for RON files, in Neovim 0.7 or later. Paste it into your init.lua.
vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, { pattern = "*.ron", command = "setfiletype ron" })

local ironwill_client
vim.api.nvim_create_autocmd("FileType", {
  pattern = "ron",
  callback = function()
    local server = { name = "ironwill", cmd = { "ironwill", "lsp" }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(server)
      return
    end
    -- Neovim 0.7 neither shares a server between files nor sets up CTRL-X CTRL-O and CTRL-] by itself.
    if not vim.lsp.get_client_by_id(ironwill_client) then
      ironwill_client = vim.lsp.start_client(server)
    end
    if ironwill_client then
      vim.lsp.buf_attach_client(0, ironwill_client)
      vim.bo.omnifunc, vim.bo.tagfunc = "v:lua.vim.lsp.omnifunc", "v:lua.vim.lsp.tagfunc"
    end
  end,
})
