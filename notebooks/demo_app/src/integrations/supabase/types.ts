export interface Product {
  id: number;
  name: string;
  category: string;
  description: string;
  price_cents: number;
  stock: number;
  featured: boolean;
}

export interface Review {
  id: number;
  author: string;
  rating: number;
  body: string;
  created_at: string;
}

export interface Order {
  id: string;
  number: number;
  status: "pending" | "shipped" | "delivered" | "cancelled";
  total_cents: number;
  ship_to: string;
  placed_at: string;
}

export interface OrderItem {
  id: number;
  quantity: number;
  price_cents: number;
  products: Pick<Product, "id" | "name">;
}

export interface Profile {
  id: string;
  full_name: string;
  home_river: string | null;
  photo_path: string | null;
  created_at: string;
}

export interface Address {
  id: number;
  label: string;
  street: string;
  city: string;
}
