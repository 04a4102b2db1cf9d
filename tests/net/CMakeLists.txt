# The scripts here make their own builds. This only has the switch checked like all other code.
add_library(guard_switch OBJECT switch.c)
