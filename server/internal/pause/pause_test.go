package pause

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPauseEndsWithItsTimeOrItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, stop := context.WithTimeout(t.Context(), time.Hour)
		defer stop()
		if err := For(ctx, time.Minute); err != nil || time.Since(start) != time.Minute {
			t.Errorf("a minute's pause ended after %v with %v", time.Since(start), err)
		}
		if err := For(ctx, 2*time.Hour); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Hour {
			t.Errorf("a pause past the deadline ended after %v with %v", time.Since(start), err)
		}
	})
}
