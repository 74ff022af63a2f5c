// The formulas are 26.2.23, 26.7.3 and 26.7.4 of Abramowitz and Stegun's Handbook of Mathematical Functions.
#include "compare/quantiles.h"

#include <math.h>

#define RIGHT_ANGLE 1.57079632679489661923

// More degrees of freedom than this would narrow a limit by little, and each costs a term.
enum { MOST_FREEDOM = 200, HALVINGS = 50 };

// Off by less than 0.0005.
double normal_limit(double chance) {
    double t = sqrt(-2 * log(chance / 2));
    return t -
           (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
}

// The chance that t lies within tan(angle) * sqrt(freedom) of zero.
static double chance_within(double angle, size_t freedom) {
    double cosine = cos(angle), sum = 0;
    double term = freedom % 2 ? cosine : 1;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / RIGHT_ANGLE : sin(angle) * sum;
}

double student_limit(double chance, size_t freedom) {
    freedom = freedom < MOST_FREEDOM ? freedom : MOST_FREEDOM;
    double low = 0, high = RIGHT_ANGLE;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        if (1 - chance_within(middle, freedom) > chance)
            low = middle;
        else
            high = middle;
    }
    return tan(high) * sqrt((double)freedom);
}
