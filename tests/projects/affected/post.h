struct Parcel {
  int grams;
  int zone;
};

int price(struct Parcel parcel);
int zone_of(int kilometres);
int weight(struct Parcel parcel);
int surcharge(void);
int stamp(void);
