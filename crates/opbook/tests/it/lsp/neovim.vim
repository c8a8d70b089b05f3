" Waits for the warning in Farm.td, applies its fix, waits for it to go, and saves.
let s:has_warning = 'vim.diagnostic.get(0, {severity = vim.diagnostic.severity.WARN})[1] ~= nil'
let s:client = luaeval('vim.lsp.start_client({cmd = {_A, "lsp"}, root_dir = "."})', $OPBOOK)
call v:lua.vim.lsp.buf_attach_client(0, s:client)
if wait(60000, {-> luaeval(s:has_warning)}, 20) != 0
  cquit
endif

let s:place = luaeval('vim.diagnostic.get(0, {severity = vim.diagnostic.severity.WARN})[1]')
call cursor(s:place.lnum + 1, s:place.col + 1)
if expand('<cword>') !=# 'seperate'
  cquit
endif

lua vim.ui.select = function(items, _, choose) choose(items[1], 1) end
lua vim.lsp.buf.code_action()
if wait(60000, {-> !luaeval(s:has_warning)}, 20) != 0
  cquit
endif
write
qall
