package tether

import (
	"errors"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Start starts command so that it and its children die when cut is called, or when
// this process ends in any way. They join a job that ends with its only handle.
func Start(command *exec.Cmd, _ string) (cut func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	cut = func() { _ = windows.CloseHandle(job) }
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		cut()
		return nil, err
	}
	var joining error
	err = command.Process.WithHandle(func(process uintptr) { joining = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	if err := errors.Join(err, joining); err != nil {
		cut()
		_ = command.Process.Kill()
		_ = command.Wait()
		return nil, err
	}
	return cut, nil
}
