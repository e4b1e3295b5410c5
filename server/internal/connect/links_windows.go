package connect

import (
	"os"
	"syscall"
)

// linkCount is how many names a file has, or 0 if it cannot be read.
func linkCount(path string) int {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	_ = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return int(info.NumberOfLinks)
}
