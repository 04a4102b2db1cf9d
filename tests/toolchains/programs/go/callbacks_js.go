package main

import (
	"fmt"
	"syscall/js"
)

// The stack grows, and so moves, in the middle of a call of the host.
func callbacks() {
	deep := js.FuncOf(func(_ js.Value, in []js.Value) any { return descend(in[0].Int(), new([8]int)) })
	done := make(chan string)
	go func() { done <- js.ValueOf([]any{1, 700}).Call("map", deep).Call("join").String() }()
	fmt.Println("callbacks", <-done)
}

func init() { extras = append(extras, callbacks) }
