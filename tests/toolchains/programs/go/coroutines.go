//go:build go1.23

package main

import (
	"fmt"
	"iter"
)

func countdown(from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := from; yield(i); i-- {
			if i == 0 {
				panic("below zero")
			}
		}
	}
}

func coroutines() {
	next, stop := iter.Pull(countdown(5))
	defer stop()
	sum := 0
	outcome := attempt(func() {
		for i := range countdown(9) {
			defer func() { sum++ }()
			j, _ := next()
			sum += i * j
		}
	})
	fmt.Println("coroutines", sum, outcome)
}

func init() { extras = append(extras, coroutines) }
