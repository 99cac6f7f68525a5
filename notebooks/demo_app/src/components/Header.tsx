import * as DropdownMenu from "@radix-ui/react-dropdown-menu";
import { Link, NavLink, useNavigate } from "react-router-dom";
import logo from "@/assets/logo.svg";
import { useAuth } from "@/contexts/AuthContext";
import { useCart } from "@/contexts/CartContext";

const Header = () => {
  const { user, loading, signOut } = useAuth();
  const { count } = useCart();
  const navigate = useNavigate();

  const handleSignOut = async () => {
    await signOut();
    navigate("/");
  };

  return (
    <header className="header">
      <div className="container row">
        <Link to="/" className="brand">
          <img src={logo} alt="" width={32} height={32} />
          Tight Lines
        </Link>
        <nav className="row">
          <NavLink to="/products">Products</NavLink>
          <NavLink to="/about">About</NavLink>
          <NavLink to="/contact">Contact</NavLink>
          <NavLink to="/cart">{count > 0 ? `Cart (${count})` : "Cart"}</NavLink>
          {user && <NavLink to="/orders">Orders</NavLink>}
          {!user && !loading && <Link to="/auth" className="button">Sign in</Link>}
          {user && (
            <DropdownMenu.Root>
              <DropdownMenu.Trigger className="button outline">My account</DropdownMenu.Trigger>
              <DropdownMenu.Portal>
                <DropdownMenu.Content className="menu" align="end" sideOffset={6}>
                  <DropdownMenu.Label className="muted">{user.email}</DropdownMenu.Label>
                  <DropdownMenu.Item onSelect={() => navigate("/account")}>Profile</DropdownMenu.Item>
                  <DropdownMenu.Item onSelect={() => navigate("/orders")}>My orders</DropdownMenu.Item>
                  <DropdownMenu.Item onSelect={handleSignOut}>Sign out</DropdownMenu.Item>
                </DropdownMenu.Content>
              </DropdownMenu.Portal>
            </DropdownMenu.Root>
          )}
        </nav>
      </div>
    </header>
  );
};

export default Header;
