package budget

// SpentUnattended is what unattended calls have cost today.
func (b Budget) SpentUnattended() (total float64) {
	for _, call := range b.unattendedToday() {
		total += call.CostUSD
	}
	return total
}
