package sdk

import (
	"encoding/json"
	"unsafe"
)

// hostCall returns the reply's size, and writes the reply if it fits. An empty request asks for the last reply again.
//
//go:wasmimport headrace_v1 call
func hostCall(request unsafe.Pointer, requestSize uint32, reply unsafe.Pointer, room uint32) uint32

func callHost(call HostCall) (reply Reply) {
	request, _ := json.Marshal(call) // its input has just been encoded
	answer := make([]byte, hostCall(unsafe.Pointer(&request[0]), uint32(len(request)), nil, 0))
	hostCall(nil, 0, unsafe.Pointer(&answer[0]), uint32(len(answer)))
	if err := json.Unmarshal(answer, &reply); err != nil {
		return Reply{Error: err.Error()}
	}
	return reply
}
