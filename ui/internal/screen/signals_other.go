//go:build !unix

package screen

import "context"

// OnResize does nothing: on Windows, Bubble Tea reads new sizes from the console's input.
func (s *Screen) OnResize(context.Context, func(width, height int)) {}

// CanSuspend reports whether the system has job control.
const CanSuspend = false
