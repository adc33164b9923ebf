#include "Path.h"

#include <unordered_set>

Path Path::direct() const
{
    Path result(m_width);
    std::unordered_set<int> kept;
    for (auto it = m_steps.begin(); it != m_steps.end(); ++it)
    {
        if (kept.insert(*it).second)
        {
            result.add(*it);
            continue;
        }
        while (result.m_steps.back() != *it)
        {
            kept.erase(result.m_steps.back());
            result.m_steps.pop_back();
        }
    }
    return result;
}

void Path::print(std::ostream& out) const
{
    for (int pos : m_steps)
    {
        out << "Current position: (" << pos / m_width << ',' << pos % m_width << ")\n";
    }
}
