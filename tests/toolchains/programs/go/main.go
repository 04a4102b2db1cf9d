// Enters Go functions in every way that the runtime has, and prints what must not change.
package main

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"sort"
	"strings"
	"sync"
	"time"
)

func channels() {
	numbers, squares := make(chan int), make(chan int, 2)
	var workers sync.WaitGroup
	for w := 0; w < 4; w++ {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for n := range numbers {
				squares <- n * n
			}
		}()
	}
	go func() {
		for i := 0; i < 10; i++ {
			for j := 0; j < i; j++ {
				numbers <- i*10 + j
				runtime.Gosched()
			}
		}
		close(numbers)
		workers.Wait()
		close(squares)
	}()
	sum := 0
	for square := range squares {
		sum += square
	}
	fmt.Println("channels", sum)
}

// Its defer is open-coded.
//
//go:noinline
func attempt(action func()) (outcome string) {
	defer func() { outcome = fmt.Sprint(recover()) }()
	action()
	return "no panic"
}

// Defers in a loop are on the heap.
//
//go:noinline
func attemptInLoop(count int) (log []int) {
	for i := 0; i < count; i++ {
		defer func(i int) {
			runtime.Gosched()
			if i == 1 && recover() != nil {
				log = append(log, -1)
			}
			log = append(log, i)
		}(i)
		if i == 3 {
			panic(i)
		}
	}
	return nil
}

var (
	zero, minusOne = 0, -1
	nowhere        *struct{ a, b int }
	anything       any = "text"
)

//go:noinline
func second(pair *struct{ a, b int }) int { return pair.b }

func panics() {
	three := []int{1, 2, 3}
	for _, action := range []func(){
		func() {},
		func() { panic(errors.New("own")) },
		func() { zero = nowhere.b },
		func() { zero = second(nowhere) },
		func() { zero = 1 / zero },
		func() { zero = 1 << minusOne },
		func() { zero = three[zero+3] },
		func() { three = three[zero+2 : zero+1] },
		func() { zero = anything.(int) },
		func() { three = make([]int, minusOne) },
		func() { map[any]int{}[three] = 1 },
		func() { close(chan int(nil)) },
		func() { defer func() { panic(fmt.Sprint("again after ", recover())) }(); panic("first") },
	} {
		fmt.Println("panic", attempt(action))
	}
	fmt.Println("loop", attemptInLoop(3), attemptInLoop(9))
}

// A recovery must not cancel the exit.
func exits() {
	log := make(chan string, 3)
	go func() {
		defer close(log)
		defer func() { log <- fmt.Sprint(recover()) }()
		defer func() { log <- "exiting"; panic("inside") }()
		runtime.Goexit()
		log <- "survived"
	}()
	for line := range log {
		fmt.Println("exit", line)
	}
}

func timers() {
	done := make(chan string)
	time.AfterFunc(time.Millisecond, func() { done <- "fired" })
	ticker := time.NewTicker(time.Millisecond)
	defer ticker.Stop()
	for ticks := 0; ticks < 3; {
		select {
		case <-ticker.C:
			ticks++
		case <-time.After(time.Minute):
			panic("no tick")
		}
	}
	time.Sleep(2 * time.Millisecond)
	fmt.Println("timer", <-done)
}

type tree struct{ left, right *tree }

func grow(depth int) *tree {
	if depth == 0 {
		return nil
	}
	return &tree{grow(depth - 1), grow(depth - 1)}
}

func (t *tree) size() int {
	if t == nil {
		return 0
	}
	return t.left.size() + 1 + t.right.size()
}

func garbage() {
	finalized := make(chan bool, 1)
	runtime.SetFinalizer(grow(3), func(*tree) { finalized <- true })
	kept, total := grow(14), 0
	for i := 0; i < 60; i++ {
		kept.left, kept.right = kept.right, grow(13)
		total += kept.size()
	}
	for len(finalized) == 0 {
		runtime.GC()
	}
	fmt.Println("garbage", total)
}

// Each frame points into the one before, while the stack grows and then shrinks.
//
//go:noinline
func descend(depth int, above *[8]int) int {
	var own [8]int
	for i := range own {
		own[i] = above[i] + depth%(i+1)
		if i == 3 && depth > 0 {
			own[0] += descend(depth-1, &own) % 7
		}
	}
	if depth%500 == 0 {
		runtime.GC()
	}
	return own[0] + own[7] + above[1]
}

func trace() string {
	pcs := make([]uintptr, 32)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	var lines []string
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		lines = append(lines, fmt.Sprint(frame.Function, ":", frame.Line))
	}
	return strings.Join(lines, " ")
}

func traces() {
	fmt.Println("trace", trace())
	for _, action := range []func(){func() { second(nowhere) }, func() { _ = []int{}[zero] }} {
		attempt(func() {
			defer func() { fmt.Println("trace", trace()) }()
			action()
		})
	}
}

func reflection() {
	var twice func(int, string) string
	made := reflect.MakeFunc(reflect.TypeOf(twice), func(in []reflect.Value) []reflect.Value {
		runtime.GC()
		return reflect.ValueOf(strings.Repeat).Call([]reflect.Value{in[1], in[0]})
	})
	reflect.ValueOf(&twice).Elem().Set(made)
	words := []string{twice(2, "b"), twice(3, "a"), attempt(func() { twice(-1, "c") })}
	sort.Slice(words, func(i, j int) bool { runtime.Gosched(); return words[i] < words[j] })
	fmt.Println("reflection", words)
}

// Its loop has two ways in.
//
//go:noinline
func tangle(n int) (steps int) {
	if n%2 == 0 {
		goto even
	}
odd:
	runtime.Gosched()
	n, steps = 3*n+1, steps+1
even:
	n, steps = n/2, steps+1
	if n%2 == 0 {
		goto even
	}
	if n != 1 {
		goto odd
	}
	return steps
}

// The files beside this one add what only some releases or hosts have.
var extras []func()

func main() {
	channels()
	panics()
	exits()
	timers()
	garbage()
	fmt.Println("stack", descend(2000, new([8]int)))
	traces()
	reflection()
	fmt.Println("tangle", tangle(27), tangle(28))
	for _, extra := range extras {
		extra()
	}
	fmt.Println("done")
}
