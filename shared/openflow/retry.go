package openflow

import (
	"math"
	"math/rand/v2"
	"time"
)

// The limits on retrying.
const (
	MaxRetries    = 1000
	MaxRetryDelay = 6 * time.Hour
)

// Delay returns how long to wait before the nth retry, counted from 1, or false if there is none.
func (r *Retry) Delay(n int) (time.Duration, bool) {
	if r == nil || n > min(MaxRetries, r.Constant.Attempts+r.Exponential.Attempts) {
		return 0, false
	}
	seconds := r.Constant.Seconds
	if b := r.Exponential; n > r.Constant.Attempts {
		jitter := (2*rand.Float64() - 1) * min(b.RandomFactor, 100) / 100
		seconds = b.Multiplier * min(math.Pow(b.Seconds, float64(n)), math.MaxFloat32) * (1 + jitter)
	}
	return time.Duration(min(seconds, MaxRetryDelay.Seconds()) * float64(time.Second)), true
}
