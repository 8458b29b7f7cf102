package types

import "slices"

// MemberClasses returns the member classes that c declares.
func (c *Class) MemberClasses() []*Class {
	members := slices.Clone(c.Nested)
	for _, entry := range c.inner {
		if member := c.MemberClass(text(entry.Name)); member != nil && !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	return members
}
