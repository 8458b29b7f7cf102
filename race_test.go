//go:build race

package bromo_test

const isRaceBuild = true
