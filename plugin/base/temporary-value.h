/* Gives a variable of GCC's another value for a scope.  */
#ifndef ARCPROF_PLUGIN_BASE_TEMPORARY_VALUE_H
#define ARCPROF_PLUGIN_BASE_TEMPORARY_VALUE_H

template <class type> class temporary_value
{
  public:
    temporary_value(type &variable, type value) : m_variable(variable), m_saved(variable)
    {
        variable = value;
    }
    ~temporary_value()
    {
        m_variable = m_saved;
    }

  private:
    type &m_variable;
    type m_saved;
};

#endif
