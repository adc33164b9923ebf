#pragma once

#include <cstddef>
#include <deque>
#include <ostream>

/** A sequence of positions in a maze. */
class Path
{
public:
    explicit Path(int width) : m_width(width) {}

    void add(int pos) { m_steps.push_back(pos); }
    std::size_t length() const { return m_steps.size(); }

    /** @return a copy of this path with the backtracking taken out */
    Path direct() const;
    void print(std::ostream& out) const;

private:
    int m_width;
    std::deque<int> m_steps;
};
