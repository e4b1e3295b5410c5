package sparksql

import "headrace/shared/ops"

func Tested(op *ops.Op) bool { return true }
