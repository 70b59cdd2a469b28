#include "post.h"

#include "limits_of_post.h"

static const int kRates[] = {
    3,
    5,
    9,
};
int g_surcharge = 40;

static int twice(int value) { return value * 2; }

static int base_fee(void) { return 10; }

int price(struct Parcel parcel) {
  const int paid = parcel.grams - FREE_GRAMS;
  return base_fee() + paid * kRates[parcel.zone];
}

int zone_of(int kilometres) {
  if (kilometres < 100) return 0;
  return kilometres < 1000 ? 1 : 2;
}

int weight(struct Parcel parcel) {
  const int packed = parcel.grams + 15;
  return twice(packed);
}

int surcharge(void) { return g_surcharge; }

int stamp(void) { return 85; }
