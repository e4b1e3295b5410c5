// Command module is the WASI command that holds Headrace's own tools.
package main

import "headrace/plugins/builtin"

func main() { builtin.Joined().Main() }
