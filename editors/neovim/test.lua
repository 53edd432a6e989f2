-- Edits a level with the language server, as a designer would. tests/outside/neovim.rs runs it.

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(20000, holds, 20), "it never came about that " .. what)
end

---@param text string
---@return boolean
local function buffer_has(text)
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n"):find(text, 1, true) ~= nil
end

---@param text string
local function move_to(text)
  assert(vim.fn.search("\\V" .. text, "cew") > 0, text)
end

---@param name string
local function open(name)
  vim.cmd("edit " .. name)
  await("the server is attached", function()
    local clients = vim.lsp.get_clients and vim.lsp.get_clients({ bufnr = 0 }) or vim.lsp.buf_get_clients(0)
    local _, client = next(clients)
    return client ~= nil and client.initialized == true
  end)
end

---@param method string
---@return table
local function ask(method)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, "utf-16"), 20000))
  return answer.result
end

local function edit()
  vim.fn.writefile({
    "(",
    '    goals: [(name: "nap", plan: ["doze"],',
    '        about: "😴 é", factors: [("helth", Linear(1, 0))])],',
    '    actions: [(name: "doze", verb: Wait(seconds: 1))],',
    ")",
  }, "nap.ron")
  vim.fn.writefile({
    '(map: Rows(["...."]), teams: [(name: "blue")], rules: (include: ["nap.ron"]),',
    '    units: [(kind: "harvester", team: "blue", at: (0, 0), add_goals: ["nap"])])',
  }, "level.ron")

  open("nap.ron")
  await("the mistake is shown", function()
    return #vim.diagnostic.get(0) == 1
  end)
  local mistake = vim.diagnostic.get(0)[1]
  assert(vim.fn.getline(3):sub(mistake.col + 1, mistake.end_col) == '"helth"', vim.inspect(mistake))
  move_to("helt")
  vim.ui.select = function(items, _, choose)
    choose(items[1])
  end
  vim.lsp.buf.code_action()
  await("the quick fix has mended it", function()
    return buffer_has('("health", ') and #vim.diagnostic.get(0) == 0
  end)

  move_to("Wai")
  assert(ask("textDocument/hover").contents.value:find("Wait(seconds", 1, true))
  assert(vim.inspect(ask("textDocument/completion")):find('label = "GoTo"', 1, true))
  assert(ask("textDocument/documentSymbol")[1].children[1].name == "nap")

  vim.o.hidden = true
  open("level.ron")
  move_to('goals: ["na')
  vim.lsp.buf.definition()
  await("it has gone to the definition", function()
    return vim.fn.expand("%:t") == "nap.ron" and vim.fn.line(".") == 2
  end)
  vim.lsp.buf.rename("siesta")
  await("the goal is renamed", function()
    return buffer_has('"siesta"')
  end)
  vim.cmd("wall")
end

local has_passed, why = pcall(edit)
if not has_passed then
  io.stderr:write(tostring(why), "\n")
end
vim.cmd(has_passed and "qall!" or "cquit")
