/* -fchecking: that a pass leaves the current function's counts adding up as well as they did.  */
#ifndef ARCPROF_PLUGIN_USE_CONSISTENCY_H
#define ARCPROF_PLUGIN_USE_CONSISTENCY_H

class consistency_check
{
  public:
    /* Before the pass.  Does nothing unless APPLIES, or for a function without counts.  */
    explicit consistency_check(bool applies);

    /* After it.  A failure is an internal compiler error.  */
    void finish(const char *pass) const;

  private:
    bool m_applies;
    double m_weight = 0, m_imbalance = 0;
};

#endif
