//go:build go1.24

package main

// It has the signature of a Go function, but not the convention.
//
//go:wasmexport work
func work(depth int32) int32 {
	main()
	return int32(descend(int(depth), new([8]int)))
}
