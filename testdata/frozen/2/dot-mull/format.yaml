# What a briefing holds. Edit it freely: "mull lesson lint" checks it.
# A section's lessons are in lessons/FOLDER, the folder being named after the section.
sections:
  - name: Conventions
    purpose: The user's standing rules
    max_bullets: 40
    recency: all

  - name: Key Decisions & Rationale
    purpose: What was chosen, why, and what was rejected
    max_bullets: 8
    recency: 30d

  - name: Gotchas & Friction
    purpose: What is surprising here, and has cost time
    max_bullets: 6
    recency: 14d

  - name: Open Work
    purpose: What was begun and is not finished
    max_bullets: 5
    recency: 7d

  - name: Critical Pitfalls
    purpose: What was tried, failed, and must not be tried again
    max_bullets: 8
    recency: 90d
    entry_fields: [mistake, consequence, rule]

citations: required
max_lines: 150
