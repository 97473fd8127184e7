// Go at its fastest for this work: one thread, and whichever kind of channel wins.
package main

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"
)

// measure.hpp has the same figures.
const operations = 200_000
const batch = 8

func measure(name string, work func() int) {
	best := math.Inf(1)
	for run := 0; run < 7; run++ {
		start := time.Now()
		if work() != operations {
			panic("wrong result")
		}
		best = math.Min(best, float64(time.Since(start).Nanoseconds())/operations)
	}
	fmt.Println(name, best)
}

func spawnAndJoin() int {
	var group sync.WaitGroup
	finished := 0
	increment := func() {
		finished++
		group.Done()
	}
	for finished < operations {
		group.Add(batch)
		for job := 0; job < batch; job++ {
			go increment()
		}
		group.Wait()
	}
	return finished
}

func roundTrips(capacity, servers int) int {
	requests := make(chan int, capacity)
	replies := make(chan int, capacity)
	defer close(requests)
	for server := 0; server < servers; server++ {
		go func() {
			for number := range requests {
				replies <- number + 1
			}
		}()
	}
	number := 0
	for trip := 0; trip < operations; trip++ {
		requests <- number
		number = <-replies
	}
	return number
}

func main() {
	runtime.GOMAXPROCS(1)
	measure("spawn", spawnAndJoin)
	measure("round_trip", func() int { return roundTrips(0, 1) })
	measure("round_trip", func() int { return roundTrips(1, 1) })
	measure("waiters_10000", func() int { return roundTrips(0, 10_000) })
}
