package parallel

import (
	"slices"
	"strconv"
	"testing"
)

func TestMapKeepsTheOrder(t *testing.T) {
	t.Parallel()
	var items []int
	var want []string
	for i := range 20 {
		if got := Map(items, strconv.Itoa); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		items, want = append(items, i), append(want, strconv.Itoa(i))
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	t.Parallel()
	defer func() {
		if cause := recover(); cause != "three" {
			t.Errorf("the caller caught %v", cause)
		}
	}()
	Map([]int{1, 2, 3, 4}, func(n int) int {
		if n == 3 {
			panic("three")
		}
		return n
	})
}
