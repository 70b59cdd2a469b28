/* GNU ld keeps all of a section whose __start_ symbol is used, and with it every function that has a sled. In a
   shared library it also exports that symbol. So the runtime's uses are sent, with --wrap, to these two. */
HIDDEN(__wrap___start_xray_instr_map = ADDR(xray_instr_map));
HIDDEN(__wrap___stop_xray_instr_map = ADDR(xray_instr_map) + SIZEOF(xray_instr_map));
