package fixed

// Abs returns |x|. Abs of MinQ16 is MaxQ16.
func (x Q16) Abs() Q16 { return max(x, -max(x, -MaxQ16)) }

// Abs returns |x|. Abs of MinQ32 is MaxQ32.
func (x Q32) Abs() Q32 { return max(x, -max(x, -MaxQ32)) }

// Floor returns the greatest whole number that is at most x.
func (x Q16) Floor() Q16 { return x &^ (OneQ16 - 1) }

// Floor returns the greatest whole number that is at most x.
func (x Q32) Floor() Q32 { return x &^ (OneQ32 - 1) }

// Ceil returns the least whole number that is at least x, or MaxQ16 if that is out of range.
func (x Q16) Ceil() Q16 { return floorOfSum(x, OneQ16-1, OneQ16, MaxQ16) }

// Ceil returns the least whole number that is at least x, or MaxQ32 if that is out of range.
func (x Q32) Ceil() Q32 { return floorOfSum(x, OneQ32-1, OneQ32, MaxQ32) }

// Round returns the nearest whole number, with halves away from zero, or MaxQ16 if that is out of range.
func (x Q16) Round() Q16 { return floorOfSum(x, HalfQ16+x>>31, OneQ16, MaxQ16) }

// Round returns the nearest whole number, with halves away from zero, or MaxQ32 if that is out of range.
func (x Q32) Round() Q32 { return floorOfSum(x, HalfQ32+x>>63, OneQ32, MaxQ32) }

// Trunc returns x without its fraction, which rounds toward zero.
func (x Q16) Trunc() Q16 { return x / OneQ16 * OneQ16 }

// Trunc returns x without its fraction, which rounds toward zero.
func (x Q32) Trunc() Q32 { return x / OneQ32 * OneQ32 }

func floorOfSum[T Number](x, bias, one, greatest T) T {
	if x > greatest-bias {
		return greatest
	}
	return (x + bias) &^ (one - 1)
}
